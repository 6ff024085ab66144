"""What `course lab` does: keeps a student's `copies`, and starts a JupyterLab `server` on them."""
