"""What the dashboard asks of the inventory, and the jobs that it runs."""
