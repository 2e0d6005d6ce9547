# DukeMTMC-attribute (Lin et al. 2019). Codes count from 1; for yes-or-no labels, 1 is no.

sources:
  dukemtmc:
    silent: [1]
    ignore: [top]  # the length of the garment, not of its sleeves
    links:
      - {on: person, match: '^0*(\d+)$', key: 'dukemtmc/\1'}
    labels:
      gender: {1: {gender: male}, 2: {gender: female}}
      hat: {1: {hat: no}, 2: {hat: yes}}
      boots: {2: {footwear_kind: boots}}
      shoes: {1: {footwear_color: dark}, 2: {footwear_color: light}}
      backpack: {1: {backpack: no}, 2: {backpack: yes, luggage: yes, bag_kind: backpack}}
      bag: {2: {luggage: yes, bag_kind: handbag|shoulder_bag|briefcase|shopping_bag}}
      handbag: {2: {luggage: yes, bag_kind: handbag in handbag|briefcase|shopping_bag}}
      backpack+bag+handbag: {1+1+1: {luggage: no}}
      upred: {2: {torso_color: red in pink|red}}  # there is no pink label
      downred: {2: {leg_color: red in pink|red}}
      upblack: {2: {torso_color: black}}
      upblue: {2: {torso_color: blue}}
      upbrown: {2: {torso_color: brown}}
      upgray: {2: {torso_color: grey}}
      upgreen: {2: {torso_color: green}}
      uppurple: {2: {torso_color: purple}}
      upwhite: {2: {torso_color: white}}
      downblack: {2: {leg_color: black}}
      downblue: {2: {leg_color: blue}}
      downbrown: {2: {leg_color: brown}}
      downgray: {2: {leg_color: grey}}
      downgreen: {2: {leg_color: green}}
      downwhite: {2: {leg_color: white}}
