import retrieval


def config(settings, *overrides):
    """The tiny model's main branch alone."""
    return retrieval.load_config("cpu", settings, ["gna_steps=0", "reid=null", *overrides])
