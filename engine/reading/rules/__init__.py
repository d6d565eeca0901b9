"""The reader that needs no model: who is on stage, who is only named, and who plainly dies."""
