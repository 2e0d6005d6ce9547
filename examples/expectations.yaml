coverage:
  - {attribute: torso_color, at_least: 0.7}
expectations:  # any column expectation of Great Expectations, with its own arguments
  - {type: expect_column_values_to_not_be_null, column: person_id, mostly: 0.9}
