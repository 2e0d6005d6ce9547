# How tables name their columns and splits. Case, spaces and punctuation in a name are ignored.
# Where a table has several names of one role, the first listed here is taken.

columns:
  text: [text, caption, captions, description, descriptions, sentence, sentences]
  image: [image, file_path, img_path, pic_path, image_path, file_name, image_name, image_file, img, path, file]
  person: [person_id, person, pid, identity, subject_id, id]
  split: [split, subset, partition]
  camera: [camera, camera_id, cam, cam_id]
  ignored: [processed_tokens]  # derived from the text, so not kept

splits:
  train: [train, training, bounding_box_train]
  val: [val, valid, validation, dev]
  test: [test, testing, query, gallery, bounding_box_test]

# What people write where a person, split, image or camera is not known.
placeholders: [nan, na, n/a, "#n/a", <na>, none, "null", unknown, "-", "?"]
