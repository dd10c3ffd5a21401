class Problem(Exception):
    """Something in the scene that the designer must mend. It is shown as it is, and nothing is written."""
