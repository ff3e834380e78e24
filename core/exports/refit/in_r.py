"""The code in R: glm, or glmnet for a penalty."""

from typing import ClassVar

from ...prepare.shapes import Spline
from .plan import ROWS_FILE
from .rows import MODULUS
from .spelling import CASES
from .writer import Writer, number, separated, wrapped

# brglm2 is the usual package, but it diverges on tables as thoroughly separated as the breast cancer one.
FIRTH = """
# Firth's fit: add half of each row's leverage to both its outcomes, and refit until settled.
x <- model.matrix(formula, rows)
y <- {y}
n <- {cases}
b <- rep(0, ncol(x))
for (step in 1:1000) {{
    p <- plogis(drop(x %*% b))
    leverage <- hat(x * sqrt(n * p * (1 - p)), intercept = FALSE)
    outcomes <- cbind(n * y + leverage / 2, n * (1 - y) + leverage / 2)
    last <- b
    b <- coef(glm.fit(x, outcomes, family = quasibinomial(), start = last))
    if (max(abs(x %*% (b - last))) < 1e-7) break
}}"""


class RWriter(Writer):
    assign, intercept, power = "<-", "(Intercept)", "^"
    row_numbers = "rows[[1]]"  # in some locales a byte order mark spoils its name
    functions: ClassVar[dict[str, str]] = {"MIN": "pmin", "MAX": "pmax", "LN": "log"}

    def text(self, words: str) -> str:
        """Escapes are of bytes: in a C locale, a \\u would no longer match the same letter in the file."""

        def escaped(letter: str) -> str:
            if letter in '"\\':
                return f"\\{letter}"
            return letter if letter.isprintable() else "".join(f"\\x{byte:02x}" for byte in letter.encode())

        return f'"{"".join(map(escaped, words))}"'

    def column(self, name: str) -> str:
        return f"rows${name}"

    def level_name(self, column: str, level: str) -> str:
        return column + level

    def imports(self) -> list[str]:
        needed = {"splines": self.has_splines, "glmnet": self.plan.estimator.penalty}
        return [f"library({name})" for name, is_needed in needed.items() if is_needed]

    def reading(self) -> list[str]:
        start = f'rows <- read.csv("{ROWS_FILE}", na.strings = ""'
        types = [f'{name} = "{"character" if is_text else "numeric"}"' for name, is_text in self.types.items()]
        return [f"{start},", wrapped("    colClasses = c(", separated(types), "))")] if types else [f"{start})"]

    def checking(self, summed: str, size: int, checksum: int, complaint: str) -> list[str]:
        return [f"if (nrow(rows) != {size} || sum({summed}) %% {MODULUS} != {checksum})", f"    stop({complaint})"]

    def days(self, column: str) -> str:
        return f"as.numeric(as.Date({column}))"

    def filling(self, column: str, value: str) -> str:
        return f"{column}[is.na({column})] <- {value}"

    def factor(self, column: str, levels: list[str]) -> str:
        return wrapped(f"{column} <- factor({column}, levels = c(", separated(levels), "))")

    def indicator(self, column: str, level: str, for_a_gap: str) -> str:
        if for_a_gap:
            return f"ifelse(is.na({column}), {for_a_gap}, {column} == {level})"
        return f"as.numeric({column} == {level})"

    def spline(self, column: str, shape: Spline, k: int) -> str:
        return f"ns({column}, knots = c({', '.join(map(number, shape.knots[1:-1]))}))[, {k}]"

    def fitting(self) -> list[str]:
        plan = self.plan
        formula = wrapped(f"formula <- {plan.target} ~ ", separated(plan.formula_terms, " +"), "")
        if plan.estimator.is_firth:
            cases = self.column(CASES) if plan.is_counted else 1
            return [formula, FIRTH.format(y=self.column(plan.target), cases=cases)]
        return [formula, *(self._penalised() if plan.estimator.penalty else self._unpenalised())]

    def _unpenalised(self) -> list[str]:
        arguments = ["formula", "family = binomial", "data = rows"]
        if self.plan.is_counted:  # with large counts, glm's own start is so near 0 and 1 that it can diverge
            arguments += [f"weights = {CASES}", "mustart = rep(0.5, nrow(rows))"]
        fit = wrapped("fit <- glm(", separated([*arguments, "epsilon = 1e-10"]), ")")
        return [fit, "print(summary(fit))", "b <- coef(fit)"]

    def _penalised(self) -> list[str]:
        plan, estimator = self.plan, self.plan.estimator
        y = self.column(plan.target)
        x = "x <- model.matrix(formula, rows)[, -1]"
        if len(plan.fitted) == 1:
            x = "x <- model.matrix(formula, rows)\nx[, 1] <- 0  # glmnet needs two columns, and fits its own intercept"
        arguments = [
            "x",
            f"cbind(1 - {y}, {y})",  # unlike a single column, this form takes a class of one row
            'family = "binomial"',
            *[f"weights = {self.column(CASES)}"] * plan.is_counted,
            f"alpha = {int(estimator.penalty == 'l1')}",
            f"lambda = {number(estimator.strength)}",
            f"standardize = {str(estimator.standardise).upper()}",
            "thresh = 1e-20",
            "maxit = 1e8",
        ]
        return [x, wrapped("fit <- glmnet(", separated(arguments), ")"), "b <- coef(fit)[, 1]"]

    def printing(self, sums: dict[str, list[str]]) -> list[str]:
        entries = [wrapped(f"    {name} = ", pieces, "", " " * 8) for name, pieces in sums.items()]
        return [
            "estimates <- list(",
            *separated(entries),
            ")",
            'writeLines(sprintf("%14.8g  %s", unlist(estimates), names(estimates)))',
        ]
