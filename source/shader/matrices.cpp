#include "shader/matrices.h"

namespace marsh::shader {
namespace {

std::size_t sideOf(const Value& square) {
  std::size_t side = 1;
  while (side * side < square.size()) ++side;
  return side;
}

// The builder shares the smaller determinants that cofactors have in common.
Value cofactor(const Value& matrix, std::size_t column, std::size_t row) {
  const std::size_t side = sideOf(matrix);
  Scalars rest;
  for (std::size_t index = 0; index < matrix.size(); ++index) {
    if (index / side != column && index % side != row) rest.push_back(matrix.scalars()[index]);
  }
  const Value minor = determinant({matrix.builder(), rest});
  return (column + row) % 2 == 0 ? minor : -minor;
}

}  // namespace

Value dot(const Value& a, const Value& b) {
  return combineColumns(a, b);
}

Value cross(const Value& a, const Value& b) {
  const auto turn = [](const Value& vector) { return Value::join({vector[1], vector[2], vector[0]}); };
  return turn(a * turn(b) - turn(a) * b);
}

Value combineColumns(const Value& matrix, const Value& weights) {
  const std::size_t rows = matrix.size() / weights.size();
  Value sum = matrix.part(0, rows) * weights[0];
  for (std::size_t column = 1; column < weights.size(); ++column)
    sum = sum + matrix.part(column, rows) * weights[column];
  return sum;
}

Value multiplyMatrices(const Value& left, const Value& right, std::size_t columns) {
  std::vector<Value> product;
  product.reserve(columns);
  for (std::size_t column = 0; column < columns; ++column) {
    product.push_back(combineColumns(left, right.part(column, right.size() / columns)));
  }
  return Value::join(product);
}

Value transpose(const Value& matrix, std::size_t rows) {
  Scalars result;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t index = row; index < matrix.size(); index += rows) result.push_back(matrix.scalars()[index]);
  }
  return {matrix.builder(), result};
}

Value determinant(const Value& matrix) {
  if (matrix.size() == 1) return matrix;
  Value sum = matrix[0] * cofactor(matrix, 0, 0);
  for (std::size_t row = 1; row < sideOf(matrix); ++row) sum = sum + matrix[row] * cofactor(matrix, 0, row);
  return sum;
}

Value inverse(const Value& matrix) {
  const std::size_t side = sideOf(matrix);
  std::vector<Value> adjugate;
  adjugate.reserve(matrix.size());
  for (std::size_t index = 0; index < matrix.size(); ++index)
    adjugate.push_back(cofactor(matrix, index % side, index / side));
  return Value::join(adjugate) * (1.0 / determinant(matrix));
}

}  // namespace marsh::shader
