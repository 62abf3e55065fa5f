"""`/v1/tables/{id}/socket`."""
