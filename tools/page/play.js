// node play.js SITE_FOLDER DESKTOP_BINARY: plays the site in Chromium. With $SCREENSHOTS, it keeps pictures there.

import "./checks/laptop.js";
import "./checks/phone.js";
import "./checks/files.js";
import "./checks/editor.js";
import "./checks/online.js";
import "./checks/party.js";
import "./checks/screens.js";
import "./checks/trouble.js";
