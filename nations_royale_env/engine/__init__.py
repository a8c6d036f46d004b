"""The rules as kernels: records in, records changed. Start reading at `tick.py`."""
