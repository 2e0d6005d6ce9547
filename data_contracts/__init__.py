"""What a harmonized dataset promises, built from a plain `{attribute: values}`."""
