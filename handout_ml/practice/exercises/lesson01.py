"""The exercises of lesson 1, classification and clustering."""

import numpy as np
import pandas as pd

import handout_ml as hml
from handout_ml.practice import Choice, Function, Number, Problem, Set, diagnoses
from handout_ml.practice.choices import CHOICES, BuilderTable
from handout_ml.practice.formulas import format_member_count


def build_rule_test() -> Problem:
    customers = pd.DataFrame(
        {
            "set": ["training"] * 4 + ["test"] * 5,
            "income": ["High", "Low", "High", "Low", "High", "Low", "High", "Low", "Low"],
            "repaid": ["Yes", "No", "Yes", "No", "Yes", "Yes", "No", "No", "No"],
        },
        pd.Index(list("ABCDEFGHI"), name="customer"),
    )
    test = customers[customers["set"] == "test"]
    rule = hml.RuleClassifier("income = High", then="Yes", otherwise="No")
    predicted = rule.predict(test)
    accuracy = hml.metrics.accuracy(test["repaid"], predicted)
    return Problem(
        "Test a rule",
        "From the training records a bank learnt this model: IF income is High THEN repaid is Yes, "
        "ELSE No.",
        customers,
        hints=[
            "Write the model's prediction beside each test record.",
            "Accuracy is the number of right predictions, divided by the number of test records.",
        ],
        solution=[
            "Use only the test records.",
            test.assign(predicted=predicted),
            "Three of the five predictions match, so the accuracy is 3/5.",
        ],
        wrong=Set(
            "The test records that the model gets wrong",
            test.index[predicted != test["repaid"]],
            {
                "Those are the records that it gets right. List the others.": (
                    test.index[predicted == test["repaid"]]
                )
            },
            among=customers.index,
        ),
        accuracy=Number(
            "The accuracy to expect on new customers",
            accuracy,
            {
                diagnoses.ERROR_FOR_ACCURACY: 1 - accuracy,
                "That is its accuracy on the training set. Use the test records.": 1,
                "That counts the training records too. Use only the test records.": (
                    rule.score(customers, customers["repaid"])
                ),
            },
            follow_through=[f"1 - {format_member_count('wrong', test.index)} / 5"],
        ),
    )


def build_two_clusterings() -> Problem:
    return Problem(
        "Two clusterings",
        "Two programs cluster the same five records.",
        pd.DataFrame(
            [[1, 1, 2, 2, 2], [2, 2, 1, 1, 1]],
            pd.Index(["first", "second"], name="program"),
            list("PQRST"),
        ),
        hints=["For each program, list which records are together."],
        answer=Choice(
            "How much do they agree?",
            right={"Completely": "Both found {P, Q} and {R, S, T}. The numbers are only names."},
            wrong={
                "On no record": "The numbers differ, but they mean nothing. Compare the groups.",
                "We can't tell without the true classes": (
                    "Classes might say whether a grouping "
                    "is useful. To compare two groupings you need only the groupings."
                ),
            },
        ),
    )


def build_accuracy_function() -> Problem:
    def accuracy(actual: np.ndarray, predicted: np.ndarray) -> float:
        return np.mean(actual == predicted)

    pairs = [("aabb", "abbb"), ("xyzzy", "xyzzy"), ("abcab", "bbaca"), ("nnnnnny", "nnnnnnn")]
    return Problem(
        "Write accuracy",
        "Complete accuracy(actual, predicted) in the cell above. It gets two numpy arrays of "
        "labels, of the same length, and returns a fraction between 0 and 1.",
        hints=[
            "actual == predicted gives True or False for each record.",
            "In a sum or a mean, True counts as 1 and False as 0.",
        ],
        solution="The mean of an array of 1s and 0s is the fraction of 1s.",
        function=Function(
            accuracy,
            [(np.array(list(actual)), np.array(list(predicted))) for actual, predicted in pairs],
            {
                "That is the count. Divide by the number of records.": lambda a, p: np.sum(a == p),
                "That is the error, not the accuracy. Count the equal labels.": (
                    lambda a, p: np.mean(a != p)
                ),
                "That is a percentage. Return a fraction.": lambda a, p: 100 * np.mean(a == p),
            },
        ),
    )


EXERCISES: BuilderTable = {
    "01-which-task": CHOICES["01-which-task"],
    "01-digits-as-classes": CHOICES["01-digits-as-classes"],
    "01-perfect-score": CHOICES["01-perfect-score"],
    "01-try-a-rule": build_rule_test,
    "01-two-clusterings": build_two_clusterings,
    "01-write-accuracy": build_accuracy_function,
}
