"""The Model workspace: is it any good, and what does it say?"""
