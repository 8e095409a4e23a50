locals { a = 1 }
}
