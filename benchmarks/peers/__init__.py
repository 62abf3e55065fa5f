"""East-West on other game servers, and the load generator's side of their protocols."""
