# MSMT17 (Wei et al. 2018), both versions. It has no attributes.

sources:
  msmt17:
    image_names: '^\d{4}/\d{4}_\d{3}_\d\d_\d{4}[a-z]+_'
    test_counts_afresh: true
    lists:
      list_train.txt: [train, mask_train_v2]
      list_val.txt: [train, mask_train_v2]
      list_query.txt: [test, mask_test_v2]
      list_gallery.txt: [test, mask_test_v2]
    shares_people_with:
      rstpreid: it is cut from MSMT17, under other person numbers
      icfg-pedes: it is cut from MSMT17, under other person numbers
