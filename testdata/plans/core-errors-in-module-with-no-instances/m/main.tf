locals { a = [][0] }
