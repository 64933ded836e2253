"""From annotation and alias tables to genes with labels."""
