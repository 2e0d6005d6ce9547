# What an image's path says, in folders of crops and in list files. The first pattern that is found counts, and yours come
# before these. Case is ignored. docs/sources/crops.md explains the keys.

file_names:
  market:  # 0002_c1s1_000451_03.jpg
    match: '(?:^|/)(?:(?P<junk>-\d+)|(?P<distractor>0+)|(?P<person>\d{1,5}))_(?P<frame>c(?P<camera>\d+)s\d+_\d+)[^/]*$'
  duke:  # 0002_c2_f0046182.jpg
    match: '(?:^|/)(?:(?P<junk>-\d+)|(?P<person>\d{1,5}))_(?P<frame>c(?P<camera>\d+)_f\d+)(?![^/]*x\d)[^/]*$'
  duke_tracklets:  # 0002C2F0001X46182.jpg, 0002_C2_F0001_X46182.jpg
    match: '(?:^|/)(?P<person>\d{4})_?c(?P<camera>\d+)_?f\d+_?x\d+[^/]*$'
  mars:  # 0002C1T0001F001.jpg
    match: '(?:^|/)(?:(?P<junk>00-1)|(?P<distractor>0000)|(?P<person>\d{4}))c(?P<camera>\d+)t\d+f\d+[^/]*$'
  msmt17:  # 0002_000_01_0303morning_0008_0.jpg
    match: '(?:^|/)(?P<person>\d{4})_\d{3}_0*(?P<camera>\d+)_\d{4}[a-z]+_[^/]*$'
    test_counts_afresh: true
  person_and_camera:  # 0002_c1_anything.jpg
    match: '(?:^|/)(?:(?P<junk>-\d+)|(?P<person>\d{1,5}))_c(?P<camera>\d+)[^/]*$'
  dated_name:  # 2024_05_01_x.jpg and 01_05_2024.jpg, unless in a person's folder
    match: '(?:^|(?:^|/)(?!\d{1,6}/)[^/]*/)(?:(?:19|20)\d\d_[01]?\d_[0-3]?\d|[0-3]?\d_[0-3]?\d_(?:19|20)\d\d)(?!\d)[^/]*$'
  dated:  # 2024_summer.jpg, 2024/05/01/x.jpg, 202405/x.jpg
    match: '(?:(?:^|(?:^|/)(?!\d{1,6}/)[^/]*/)(?:199\d|20[0-3]\d)_|(?:^|/)(?:199\d|20[0-3]\d)(?:[01]\d)?/(?:[0-3]?\d/){0,2})[^/]*$'
    only_if_most: true
  camera_folder:  # VIPeR's cam_a/350_45.bmp
    match: '(?:^|/)cam_?(?P<camera>\w+)/(?:.*/)?(?P<person>\d{1,6}(?=/[^/]*$)|\d{1,5}(?=_[^/]*$))'
  camera_under_person:  # 0002/cam1/x.jpg
    match: '(?:^|/)(?P<person>\d{1,6})/cam_?(?P<camera>\w+)/[^/]*$'
  tracklet_folder:  # train/0002/0140/x.jpg
    match: '(?:^|/)(?P<person>\d{1,6})/\d{1,6}/[^/]*$'
  person_folder:  # 0002/x.jpg
    match: '(?:^|/)(?P<person>\d{1,6})/[^/]*$'
  person_first:  # 0002_x.jpg
    match: '(?:^|/)(?:(?P<junk>-\d{1,5})|(?P<person>\d{1,5}))_[^/]*$'
  camera_alone:
    match: '(?:^|/)cam_?(?P<camera>\w+)/'
