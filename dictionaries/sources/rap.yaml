# RAP, first version (Li et al. 2016). Every label is 0 or 1, but for a gender of 2, which is not known.

sources:
  rap:
    silent: [0]
    labels:
      Female: {0: {gender: male}, 1: {gender: female}, 2: {}}
      AgeLess16: {1: {age: under_20}}
      Age17-30: {1: {age: under_20|15_35|25_45}}
      Age31-45: {1: {age: 15_35|25_45|35_55}}
      BodyFat: {1: {build: large in large|very_large}}
      BodyNormal: {1: {build: average}}
      BodyThin: {1: {build: slim in very_slim|slim}}
      hs-BaldHead: {1: {hair_length: bald}}
      hs-LongHair: {1: {hair_length: long in medium|long}}
      hs-BlackHair: {1: {hair_color: dark}}
      hs-Hat: {0: {hat: no}, 1: {hat: yes}}
      hs-Glasses: {0: {glasses: no}, 1: {glasses: yes}}
      ub-Sweater: {1: {upper_kind: sweater in sweater|hoodie}}
      ub-TShirt: {1: {upper_kind: t_shirt in t_shirt|polo}}
      ub-Jacket: {1: {upper_kind: jacket in jacket|coat}}
      ub-SuitUp: {1: {upper_kind: suit}}
      ub-ShortSleeve: {1: {torso_type: short_sleeve in short_sleeve|no_sleeve}}
      lb-LongTrousers: {1: {leg_type: long_pants}}
      lb-Jeans: {1: {leg_type: long_pants}}
      lb-TightTrousers: {1: {leg_type: long_pants}}
      lb-Skirt: {1: {leg_type: skirt in dress|skirt}}
      lb-ShortSkirt: {1: {leg_type: skirt in dress|skirt}}
      lb-Dress: {1: {leg_type: dress}}
      shoes-Sport: {1: {footwear_kind: sneakers}}
      shoes-Boots: {1: {footwear_kind: boots}}
      attach-Backpack: {0: {backpack: no}, 1: {backpack: yes, luggage: yes, bag_kind: backpack}}
      attach-SingleShoulderBag: {1: {luggage: yes, bag_kind: shoulder_bag}}
      attach-HandBag: {1: {luggage: yes, bag_kind: handbag in handbag|briefcase}}
      attach-PlasticBag: {1: {luggage: yes, bag_kind: shopping_bag}}
      attach-PaperBag: {1: {luggage: yes, bag_kind: shopping_bag}}
      up-Black: {1: {torso_color: black}}
      up-White: {1: {torso_color: white}}
      up-Gray: {1: {torso_color: grey}}
      up-Red: {1: {torso_color: red}}
      up-Green: {1: {torso_color: green}}
      up-Blue: {1: {torso_color: blue}}
      up-Yellow: {1: {torso_color: yellow}}
      up-Brown: {1: {torso_color: brown}}
      up-Purple: {1: {torso_color: purple}}
      up-Pink: {1: {torso_color: pink}}
      up-Orange: {1: {torso_color: orange}}
      low-Black: {1: {leg_color: black}}
      low-White: {1: {leg_color: white}}
      low-Gray: {1: {leg_color: grey}}
      low-Red: {1: {leg_color: red}}
      low-Green: {1: {leg_color: green}}
      low-Blue: {1: {leg_color: blue}}
      low-Yellow: {1: {leg_color: yellow}}
      shoes-Black: {1: {footwear_color: black}}
      shoes-White: {1: {footwear_color: white}}
      shoes-Gray: {1: {footwear_color: grey}}
      shoes-Red: {1: {footwear_color: red}}
      shoes-Green: {1: {footwear_color: green}}
      shoes-Blue: {1: {footwear_color: blue}}
      shoes-Yellow: {1: {footwear_color: yellow}}
      shoes-Brown: {1: {footwear_color: brown}}
