package dev.kindred.canteen;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;

/** What only App Engine and admins may request: tasks post an order to cook, and the cron job gets a restock. */
public class KitchenServlet extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) {
        Menu.change(request.getParameter("dish"), dish -> dish.serve(Integer.parseInt(request.getParameter("order"))));
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {
        Menu.each(Dish::name).forEach(name -> Menu.change(name, Dish::restock));
    }
}
