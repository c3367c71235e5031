"""robots.txt: its lines, the matcher, and edits."""
