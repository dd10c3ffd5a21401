-- The modes that an arena is for, between spaces. It is empty for any other stage, and for a course.
ALTER TABLE listings ADD COLUMN modes TEXT NOT NULL DEFAULT '';
