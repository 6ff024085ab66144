"""The step-by-step solutions of the shipped questions, for homework and practice alike.

Each function takes a problem's numbers, and yields sentences, Equations and Tables.

steps       the small steps that the others share
binary      the 2×2 table, its scores, thresholds and screening (lessons 1 and 2)
classes     one class against the rest, and the averages (lesson 3)
validation  nearest neighbours, leave-one-out and folds (lessons 4 and 5)
pairs       the Rand index (lesson 6)
models      logistic regression, the bootstrap and tests (lessons 7 and 8)
medicine    cleaning, calibration, net benefit and groups (lessons 9 to 12)
"""
