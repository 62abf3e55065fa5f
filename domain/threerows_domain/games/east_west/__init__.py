"""Reiner Knizia's East-West: two players build three poker hands each around a shared column."""
