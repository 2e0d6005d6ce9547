# PETA (Deng et al. 2014). A label is 1 where it is listed for a person and 0 where it is not.

sources:
  peta:
    # Published results use the first 35.
    fields: [personalLess30, personalLess45, personalLess60, personalLarger60, carryingBackpack, carryingOther,
             lowerBodyCasual, upperBodyCasual, lowerBodyFormal, upperBodyFormal, accessoryHat, upperBodyJacket,
             lowerBodyJeans, footwearLeatherShoes, upperBodyLogo, hairLong, personalMale, carryingMessengerBag,
             accessoryMuffler, accessoryNothing, carryingNothing, upperBodyPlaid, carryingPlasticBags,
             footwearSandals, footwearShoes, lowerBodyShorts, upperBodyShortSleeve, lowerBodyShortSkirt,
             footwearSneaker, upperBodyThinStripes, accessorySunglasses, lowerBodyTrousers, upperBodyTshirt,
             upperBodyOther, upperBodyVNeck, upperBodyBlack, upperBodyBlue, upperBodyBrown, upperBodyGreen,
             upperBodyGrey, upperBodyOrange, upperBodyPink, upperBodyPurple, upperBodyRed, upperBodyWhite,
             upperBodyYellow, lowerBodyBlack, lowerBodyBlue, lowerBodyBrown, lowerBodyGreen, lowerBodyGrey,
             lowerBodyOrange, lowerBodyPink, lowerBodyPurple, lowerBodyRed, lowerBodyWhite, lowerBodyYellow,
             hairBlack, hairBlue, hairBrown, hairGreen, hairGrey, hairOrange, hairPink, hairPurple, hairRed,
             hairWhite, hairYellow, footwearBlack, footwearBlue, footwearBrown, footwearGreen, footwearGrey,
             footwearOrange, footwearPink, footwearPurple, footwearRed, footwearWhite, footwearYellow,
             accessoryHeadphone, personalLess15, carryingBabyBuggy, hairBald, footwearBoots, lowerBodyCapri,
             carryingShoppingTro, carryingUmbrella, personalFemale, carryingFolder, accessoryHairBand,
             lowerBodyHotPants, accessoryKerchief, lowerBodyLongSkirt, upperBodyLongSleeve, lowerBodyPlaid,
             lowerBodyThinStripes, carryingLuggageCase, upperBodyNoSleeve, hairShort, footwearStocking,
             upperBodySuit, carryingSuitcase, lowerBodySuits, upperBodySweater, upperBodyThickStripes]
    links:
      - {on: person, match: '^VIPeR/(\d+)$', key: 'viper/\1'}
      - {on: record, match: '^(\d+)$', key: 'peta-image/\1'}
    labels:
      accessoryHat: {1: {hat: yes}, 0: {hat: no}}
      carryingBackpack: {1: {backpack: yes, luggage: yes, bag_kind: backpack}, 0: {backpack: no}}
      accessorySunglasses: {1: {glasses: yes, glasses_kind: sun}}  # clear glasses are not labelled, so 0 says nothing
      personalMale: {1: {gender: male}}
      personalFemale: {1: {gender: female}}
      personalLess15: {1: {age: under_20}}
      personalLess30: {1: {age: under_20|15_35|25_45}}
      personalLess45: {1: {age: 15_35|25_45|35_55}}
      personalLess60: {1: {age: 35_55|over_50}}
      personalLarger60: {1: {age: over_50}}
      hairBald: {1: {hair_length: bald}}
      hairShort: {1: {hair_length: short in short|medium}}
      hairLong: {1: {hair_length: long in medium|long}}
      hairBlack: {1: {hair_color: dark}}
      hairBrown: {1: {hair_color: brown}}
      hairYellow: {1: {hair_color: blonde}}
      hairGrey: {1: {hair_color: grey}}
      hairWhite: {1: {hair_color: grey}}
      hairRed: {1: {hair_color: red}}
      hairOrange: {1: {hair_color: red}}
      hairBlue: {1: {hair_color: other}}
      hairGreen: {1: {hair_color: other}}
      hairPink: {1: {hair_color: other}}
      hairPurple: {1: {hair_color: other}}
      carryingNothing: {1: {luggage: no}}
      carryingMessengerBag: {1: {luggage: yes, bag_kind: handbag|shoulder_bag}}
      carryingPlasticBags: {1: {luggage: yes, bag_kind: shopping_bag}}
      carryingSuitcase: {1: {luggage: yes, bag_kind: suitcase in briefcase|suitcase}}
      carryingLuggageCase: {1: {luggage: yes, bag_kind: suitcase}}
      upperBodyLongSleeve: {1: {torso_type: long_sleeve}}
      upperBodyShortSleeve: {1: {torso_type: short_sleeve}}
      upperBodyNoSleeve: {1: {torso_type: no_sleeve}}
      upperBodyLogo: {1: {torso_pattern: picture}}
      upperBodyPlaid: {1: {torso_pattern: check}}
      upperBodyThinStripes: {1: {torso_pattern: stripe}}
      upperBodyThickStripes: {1: {torso_pattern: stripe}}
      lowerBodyLogo: {1: {leg_pattern: picture}}
      lowerBodyPlaid: {1: {leg_pattern: check}}
      lowerBodyThinStripes: {1: {leg_pattern: stripe}}
      lowerBodyTrousers: {1: {leg_type: long_pants}}
      lowerBodyJeans: {1: {leg_type: long_pants}}
      lowerBodySuits: {1: {leg_type: long_pants}}
      lowerBodyCapri: {1: {leg_type: long_pants|long_shorts}}
      lowerBodyShorts: {1: {leg_type: shorts}}
      lowerBodyHotPants: {1: {leg_type: short_shorts}}
      lowerBodyShortSkirt: {1: {leg_type: skirt in dress|skirt}}
      lowerBodyLongSkirt: {1: {leg_type: skirt in dress|skirt}}
      upperBodyBlack: {1: {torso_color: black}}
      upperBodyBlue: {1: {torso_color: blue}}
      upperBodyBrown: {1: {torso_color: brown}}
      upperBodyGreen: {1: {torso_color: green}}
      upperBodyGrey: {1: {torso_color: grey}}
      upperBodyOrange: {1: {torso_color: orange}}
      upperBodyPink: {1: {torso_color: pink}}
      upperBodyPurple: {1: {torso_color: purple}}
      upperBodyRed: {1: {torso_color: red}}
      upperBodyWhite: {1: {torso_color: white}}
      upperBodyYellow: {1: {torso_color: yellow}}
      lowerBodyBlack: {1: {leg_color: black}}
      lowerBodyBlue: {1: {leg_color: blue}}
      lowerBodyBrown: {1: {leg_color: brown}}
      lowerBodyGreen: {1: {leg_color: green}}
      lowerBodyGrey: {1: {leg_color: grey}}
      lowerBodyOrange: {1: {leg_color: orange}}
      lowerBodyPink: {1: {leg_color: pink}}
      lowerBodyPurple: {1: {leg_color: purple}}
      lowerBodyRed: {1: {leg_color: red}}
      lowerBodyWhite: {1: {leg_color: white}}
      lowerBodyYellow: {1: {leg_color: yellow}}
      footwearBlack: {1: {footwear_color: black}}
      footwearBlue: {1: {footwear_color: blue}}
      footwearBrown: {1: {footwear_color: brown}}
      footwearGreen: {1: {footwear_color: green}}
      footwearGrey: {1: {footwear_color: grey}}
      footwearOrange: {1: {footwear_color: orange}}
      footwearPink: {1: {footwear_color: pink}}
      footwearPurple: {1: {footwear_color: purple}}
      footwearRed: {1: {footwear_color: red}}
      footwearWhite: {1: {footwear_color: white}}
      footwearYellow: {1: {footwear_color: yellow}}
      upperBodyJacket: {1: {upper_kind: jacket in jacket|coat}}
      upperBodySuit: {1: {upper_kind: suit}}
      upperBodySweater: {1: {upper_kind: sweater in sweater|hoodie}}
      upperBodyTshirt: {1: {upper_kind: t_shirt in t_shirt|polo}}
      footwearSneakers: {1: {footwear_kind: sneakers}}
      footwearSneaker: {1: {footwear_kind: sneakers}}
      footwearBoots: {1: {footwear_kind: boots}}
      footwearSandals: {1: {footwear_kind: sandals}}
