# How a pretrained model that was never trained here is asked about attributes: the likeliest sentence gives the value.
# Only those on which SigLIP 2 clearly beats chance are listed; docs/benchmarks.md has the figures.
# `{}` stands for each value's own name, and `a|b` for a set of values that one sentence covers.
gender: {male: a photo of a man, female: a photo of a woman}
torso_color: a person wearing a {} top
leg_color: a person wearing {} pants
torso_type: {long_sleeve: a person wearing a long sleeved jacket, short_sleeve|no_sleeve: a person wearing a short sleeved t-shirt}
leg_type:
  long_pants: a person wearing long pants
  shorts: a person wearing shorts
  dress|skirt: a person wearing a dress or a skirt
backpack: {"yes": a person wearing a backpack, "no": a person}
luggage: {"yes": a person carrying a bag, "no": a person}
