"""Images, frames and a dataset's rows, as the model takes them."""
