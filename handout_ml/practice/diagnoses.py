"""The diagnoses that several topics or exercises share."""

ERROR_FOR_ACCURACY = "That is the error, not the accuracy. Count the right predictions."
ACCURACY_FOR_ERROR = "That is the accuracy, not the error. Count the wrong predictions."
COUNT_FOR_FRACTION = "That is a count, not a fraction. Divide it by the number of rows."
NO_SQUARE_ROOT = "That is the squared distance. Take its square root."
FARTHEST_ROWS = "Those are the farthest rows. The nearest rows have the smallest distances."

NATURAL_LOG = "You used the natural logarithm, ln. Bits need log₂, and log₂ x = ln x / ln 2."
COMMON_LOG = "You used the calculator's log key, which is base 10. log₂ x = log x / log 2."
UNWEIGHTED = "You gave the branches equal weight. Weight each by its fraction of the rows."
EXPECTED_FOR_GAIN = "That is E, the information still needed. Gain = I − E."
LOWEST_GAIN = "That attribute has the lowest gain. ID3 takes the highest gain, or the lowest E."
