"""The strongest script that we have for the model's clock. It keeps no memory and draws no lots."""
