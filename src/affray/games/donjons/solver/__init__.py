"""A list of tasks in closed form. They are independent, so its chance is a product and there is no state to lay out."""
