import pytest

import harmonize

NOT_OURS = [
    "Eine Frau, sie hat eine rote Jacke und man sieht einen Rucksack.",
    "sin sombrero",
    "Mujer sin shorts, top negro",
    "Un homme avec un pull orange et un short beige.",
    "De man draagt een rode jas en een jeans.",
    "Mies, jolla on punainen takki ja shorts.",
    "Mwanaume amevaa jeans bluu pamoja kofia nyekundu.",
    "一个穿红色polo衫的男人",
    "Мужчина в красной куртке и jeans",
    "A brown dog with a white coat runs on short grass.",
    "A photo of a red car with a black top.",
    "Two wine glasses on a table.",
    "A black cat with long hair.",
    "The bottle has a blue cap.",
]
OURS = [
    "mn blk jkt red cap",
    "F, 20s, blk hoodie w/ Nike Adidas Gucci logos",
    "womn wering a redd jaket and bleu jeens",
    "sombrero",
    "<img src=x onerror=alert(1)> https://cdn.qwx.example/zzk.jpg a hat",
    "A barista with a blue cap.",
    "A dog with a man in a red coat.",
    "On a bike, in a red jacket.",
    "bike, red jacket",
    "Bicycle courier in a red jacket outside the Café de la Paix",
    "A man in a kurta and dhoti with chappals and a gamcha.",
]


@pytest.mark.parametrize("text", NOT_OURS)
def test_text_that_is_not_ours_gives_nothing(text):
    assert harmonize.extract_many(["a hat", text, "a hat"])[1].labels == {}


@pytest.mark.parametrize("text", OURS)
def test_short_misspelt_and_odd_english_is_read(text):
    assert harmonize.extract(text).labels
