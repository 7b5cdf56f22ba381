"""Marks a quiz, and explains each wrong answer with the proof of the right one."""

import qrkit

QUIZ = [
    ("A puck slides farther on ice than on sand. Which has more friction? (A) ice (B) sand", "B"),
    ("The gravel is rougher than the tarmac. A bike goes faster on (A) the gravel (B) the tarmac", "A"),
    ("Who painted the ceiling? (A) Ana (B) Ben", "A"),
]


def mark(result: qrkit.Answer, chosen: str) -> str:
    if result.status != "answered":
        return "Needs a teacher: the theory does not settle this one."
    if result.choice == chosen:
        return "Right."
    return "\n   ".join([f"Wrong. It is {result.answer}:", *(step.text for step in result.proof)])


if __name__ == "__main__":
    with qrkit.Reasoner("friction") as reasoner:
        results = reasoner.solve_many(question for question, _ in QUIZ)
        for number, (result, (_, chosen)) in enumerate(zip(results, QUIZ, strict=True), 1):
            print(f"{number}. {mark(result, chosen)}")
