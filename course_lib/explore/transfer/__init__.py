"""Another hospital or batch: the panels `hospitals`, `batches` and `learning_curve`."""
