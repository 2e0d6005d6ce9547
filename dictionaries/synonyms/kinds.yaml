# Extension attributes that captions plainly support. They are dictionary entries like any user's.

attributes:
  upper_kind:  # of the outermost garment that has one
    of: torso
    codes: {t_shirt: 0, polo: 1, shirt: 2, blouse: 3, tank_top: 4, sweater: 5, hoodie: 6, jacket: 7, coat: 8,
            vest: 9, suit: 10, dress: 11}
  footwear_kind:
    of: feet
    codes: {sneakers: 0, boots: 1, sandals: 2, heels: 3, flats: 4, dress_shoes: 5}
  bag_kind:  # of the first bag that has one
    of: any_bag
    codes: {backpack: 0, handbag: 1, shoulder_bag: 2, briefcase: 3, suitcase: 4, shopping_bag: 5}
  bag_color: {of: any_bag, values: colour}
  glasses_kind:
    of: glasses
    codes: {clear: 0, sun: 1}

things:
  t_shirt: {implies: {upper_kind: t_shirt}}
  polo: {implies: {upper_kind: polo}}
  shirt: {implies: {upper_kind: t_shirt|polo|shirt|blouse|tank_top}}  # people call any light top a shirt
  buttoned_shirt: {implies: {upper_kind: shirt}}
  blouse: {implies: {upper_kind: blouse}}
  tank_top: {implies: {upper_kind: tank_top}}
  sweater: {implies: {upper_kind: sweater}}
  hoodie: {implies: {upper_kind: hoodie}}
  jacket: {implies: {upper_kind: jacket}}
  coat: {implies: {upper_kind: coat}}
  vest: {implies: {upper_kind: vest}}
  suit: {implies: {upper_kind: suit}}
  dress: {implies: {upper_kind: dress}}

  sneakers: {implies: {footwear_kind: sneakers}}
  boots: {implies: {footwear_kind: boots}}
  sandals: {implies: {footwear_kind: sandals}}
  heels: {implies: {footwear_kind: heels}}
  flats: {implies: {footwear_kind: flats}}
  dress_shoes: {implies: {footwear_kind: dress_shoes}}

  glasses: {when: {glasses_kind: {sun: [tinted, mirrored], clear: [clear, prescription]}}}
  sunglasses: {implies: {glasses_kind: sun}}

  any_bag: {when: {bag_kind: {suitcase: [wheeling]}}}
  backpack: {implies: {bag_kind: backpack}}
  handbag: {implies: {bag_kind: handbag}}
  purse: {implies: {bag_kind: handbag|shoulder_bag}}
  shoulder_bag: {implies: {bag_kind: shoulder_bag}}
  briefcase: {implies: {bag_kind: briefcase}}
  suitcase: {implies: {bag_kind: suitcase}}
  shopping_bag: {implies: {bag_kind: shopping_bag}}
