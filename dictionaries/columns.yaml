# How tables name their columns and splits. Case, spaces and punctuation in a name are ignored.
# Where a table has several names of one role, the first listed here is taken; descriptions are all read.

columns:
  text: [text, caption, captions, description, descriptions, sentence, sentences]
  image: [image, file_path, img_path, pic_path, image_path, file_name, image_name, image_file, img, path, file,
          img_name, image_url, photo, picture, images, image_paths]
  person: [person_id, person, pid, identity, subject_id, person_name, person_no, person_number, identity_id,
           pedestrian_id, ped_id, individual_id, individual, subject_name, global_id, reid_id, participant_id,
           participant, employee_id, person_uuid, person_uid, person_key, person_code, person_label, reid, reid_label]
  track: [track_id, tracklet_id, instance_id]  # the person, where no name above is there
  row_id: [id]  # the person too, as a last resort, unless it turns out to count rows or tasks
  task: [annotation_id, lead_time, image_id]  # beside one of these, `id` may number tasks
  scope: [dataset, dataset_name, source_dataset, data_source]  # person ids count within it
  weak_scope: [source, subset_name, site, location, video, recording, video_id, video_name, sequence, seq, scene, clip]  # they may
  track_scope: [date, day, session]  # and tracks may, within these and the camera too
  split: [split, subset, partition]
  camera: [camera, camera_id, cam, cam_id]
  ignored: [processed_tokens]  # derived from the text, so not kept
  bookkeeping: [unnamed 0, column1, index, index_level_0, annotator, created_at, updated_at, occluded, keyframe,
                rotation, outside]  # never labels

splits:
  train: [train, training, bounding_box_train, trainval, trainset]
  val: [val, valid, validation, dev, valset, eval, evaluation]
  test: [test, testing, query, gallery, bounding_box_test, testset, probe, holdout, heldout]

# Folders, list files and split names that give a test image its part in a re-ID protocol.
roles:
  query: [query, probe]
  gallery: [gallery]
  gt_bbox: [gt_bbox, multi-query]  # further views of the queries, in no gallery

# What people write where a description, person, split, image or camera is not known.
placeholders: [nan, na, n/a, "#n/a", <na>, none, "null", unknown, "-", "?", --, n.a., nil, tbd,
               unassigned, unidentified, undefined, missing, "#value!", "#ref!", "#name?"]

# In the name of a file or folder, these only say which delivery it is.
periods: [jan, january, feb, february, mar, march, apr, april, may, jun, june, jul, july, aug, august, sep, sept, september,
          oct, october, nov, november, dec, december, week, wk, month, day, q, batch, part, v]

# The classes of boxes in COCO, CVAT and Label Studio files that are persons.
person_classes: [person, persons, pedestrian, ped, human, man, woman, child]
