"""What editing means. No widgets live here."""
