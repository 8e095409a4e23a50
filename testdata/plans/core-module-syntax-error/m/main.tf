locals { a = }
