"""Running the steps: by Snakemake, from the terminal, or in memory."""
