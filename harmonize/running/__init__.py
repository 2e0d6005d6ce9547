"""`run`: a whole job from one file. A run that finds nothing changed imports none of the heavy libraries."""
