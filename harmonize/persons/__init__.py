"""Who is who: fingerprints, links, splits and fusion."""
