# Ages in years. Each number gives every band that holds it; the grammar decides whether it is an age.

patterns:
  decade: (teens|twenties|thirties|forties|fifties|sixties|seventies|eighties|nineties|20s|30s|40s|50s|60s|70s|80s|90s|
    20 s|30 s|40 s|50 s|60 s|70 s|80 s)
  up_to_14: (2|3|4|5|6|7|8|9|10|11|12|13|14|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen)
  from_15: (15|16|17|18|19|fifteen|sixteen|seventeen|eighteen|nineteen)
  from_20: (20|21|22|23|24|twenty|twenty one|twenty two|twenty three|twenty four)
  from_25: (25|26|27|28|29|30|31|32|33|34|twenty five|twenty six|twenty seven|twenty eight|twenty nine|thirty|thirty one|thirty two|thirty three|thirty four)
  just_35: (35|thirty five)
  from_36: (36|37|38|39|40|41|42|43|44|45|thirty six|thirty seven|thirty eight|thirty nine|forty|forty one|forty two|forty three|forty four|forty five)
  from_46: (46|47|48|49|50|forty six|forty seven|forty eight|forty nine|fifty)
  from_51: (51|52|53|54|55|fifty one|fifty two|fifty three|fifty four|fifty five)
  from_56: (56|57|58|59|60|61|62|63|64|65|66|67|68|69|70|71|72|73|74|75|76|77|78|79|80|81|82|83|84|85|86|87|88|89|90|91|92|93|94|95|96|97|98|99|fifty six|fifty seven|fifty eight|fifty nine)
  from_60: (sixty|seventy|eighty|ninety) (one|two|three|four|five|six|seven|eight|nine|)

things:
  person:
    when:
      age:
        under_20: [$up_to_14]
        under_20|15_35: [$from_15]
        15_35: [$from_20]
        15_35|25_45: [$from_25]
        15_35|25_45|35_55: [$just_35]
        25_45|35_55: [$from_36]
        35_55: [$from_46]
        35_55|over_50: [$from_51]
        over_50: [$from_56, $from_60]

cues:
  small_number: [$up_to_14]  # alone, it is more often a height or a count
  age: [$decade]
  number: [$from_15, $from_20, $from_25, $just_35, $from_36, $from_46, $from_51, $from_56, $from_60]
  # After a number: it is an age.
  years: [(year|years|yr|yrs) (old|of age), yrs, yo, y / o, y o, y . o, yoa]
  # Before a number: it is an age.
  age_word: [age, aged, ages, age (group|range|bracket|estimate), (estimated|approximate|apparent) age]
  roughly: [about, around, approximately, approx, approx ., roughly, nearly, circa, abt, est, estimated, (somewhere|) between, anywhere from]

spellings:
  yo male: [yom]
  yo female: [yof]
