#pragma once

#include "shader/value.h"

namespace marsh::shader {

Value dot(const Value& a, const Value& b);
Value cross(const Value& a, const Value& b);
/// The sum of the columns of `matrix`, each times its weight.
Value combineColumns(const Value& matrix, const Value& weights);
/// `left` times `right`, which has `columns` columns.
Value multiplyMatrices(const Value& left, const Value& right, std::size_t columns);
Value transpose(const Value& matrix, std::size_t rows);
/// These two take a square matrix.
Value determinant(const Value& matrix);
Value inverse(const Value& matrix);

}  // namespace marsh::shader
