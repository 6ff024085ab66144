"""The live site: each panel's frames are recorded, and the stage plays them back with no Python."""
