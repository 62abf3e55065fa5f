"""The operator's tools: backup, restore and rebuild."""
