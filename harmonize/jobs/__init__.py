"""The jobs that write a dataset, and the engines that run them."""
