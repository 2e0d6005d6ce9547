# Datasets of whole frames with boxes. They have no attributes.

sources:
  prw:
    images: frames
    image_names: '^c\ds\d_\d{6}\.jpg$'
    whole_frames: true
    shares_people_with:
      market-1501: both were cut from the same videos, under different person numbers
      cuhk-pedes: its Market images were cut from the same videos as PRW
      upar: its Market images were cut from the same videos as PRW
  cuhk-sysu:
    ignore: [gallery]  # a query's source_labels hold the frames that it is searched in
    whole_frames: true
    links:
      - {on: person, match: '^p(\d+)$', key: 'cuhk-sysu/\1'}
  mot:
    whole_frames: true
