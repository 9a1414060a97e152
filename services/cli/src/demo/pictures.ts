import { drawPicture, findProduct, PICTURES_PATH } from '@bestboard/demo-shop';
import { Hono } from 'hono';

export const pictureRoutes = (): Hono =>
  new Hono().get(`${PICTURES_PATH}/:file`, (c) => {
    const product = findProduct(c.req.param('file').replace(/\.svg$/, ''));
    if (!product) return c.notFound();
    return c.body(drawPicture(product), 200, {
      'content-type': 'image/svg+xml',
      'cache-control': 'public, max-age=3600',
    });
  });
