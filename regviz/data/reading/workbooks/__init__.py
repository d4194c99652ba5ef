"""A workbook's sheet as a grid."""
