"""Working out what an import will do: for the rows that its sheet had, and for the new ones."""
