"""The files that Search Console exports."""
